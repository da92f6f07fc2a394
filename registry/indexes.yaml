# Owners of well-known package indexes and mirrors, under the suffix of their domain. Installing from one of them is no
# finding. List no service that gives each customer an index of their own.
org: pypi pythonhosted npmjs pytorch python golang piwheels rubygems pyg nodejs
com: npmjs yarnpkg npmmirror nvidia amd intel microsoft anaconda aliyun tencent huaweicloud douban baidu sheetjs
io: jsr crates goproxy
ai: dgl
cn: goproxy
edu.cn: tsinghua ustc bfsu sjtu nju zju
org.cn: paddlepaddle
